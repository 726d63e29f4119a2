from shelftalk.cli import main

main()
