from arcwise.shell.main import run

run()
