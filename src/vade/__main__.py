from vade.faces.cli import main

main()
