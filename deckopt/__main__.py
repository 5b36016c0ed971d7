from deckopt.cli.main import main

main()
