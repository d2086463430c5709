from sigmine.cli import main

main()
