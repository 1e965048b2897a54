from asknext.cli import main

main(prog_name="asknext")
