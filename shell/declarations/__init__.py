"""Each command's arguments and help. Nothing heavy is imported here, so help is instant."""
