#!/usr/bin/env python
from readassist.cli import main

if __name__ == "__main__":
    main()
