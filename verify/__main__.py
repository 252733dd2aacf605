from verify.cli.main import main

main(prog_name="verify")
