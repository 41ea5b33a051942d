name: cikada
description: Lets the agent remember anything, and nothing that it remembers give it authority.
