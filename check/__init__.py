"""Guideline checks: findings, baselines, waivers and reports."""
