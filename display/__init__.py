"""Tables, escaping, data formats, trees and charts. Knows no rule."""
