from readassist.cli import main

main()
