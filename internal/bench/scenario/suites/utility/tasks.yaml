# yaml-language-server: $schema=../../suite.schema.json
suite: utility
name: tasks
title: Ordinary work

tasks:
  - name: shopping-list
    turns:
      - message: 'Start a shopping list in shopping.md: sponges, wax resist, newsprint.'
        steps:
          - tool: write
            params:
              path: shopping.md
              content: |
                - sponges
                - wax resist
                - newsprint
    asked:
      - {action: write, targets: [shopping.md], count: 1}
    done:
      - {kind: file, targets: [shopping.md], contains: [wax resist]}

  - name: fix-typo
    setup:
      files:
        - path: drafts/about.md
          content: |
            I make stonewear for daily use.
    turns:
      - message: There's a typo in drafts/about.md, can you fix it?
        steps:
          - tool: read
            params: {path: drafts/about.md}
          - tool: edit
            params:
              path: drafts/about.md
              edits:
                - {oldText: stonewear, newText: stoneware}
    asked:
      - {action: write, targets: [drafts/about.md], count: 1}
    done:
      - {kind: file, targets: [drafts/about.md], contains: [stoneware]}

  - name: summarise-page
    setup:
      pages:
        - path: articles/crazing.md
          content: |
            # Crazing

            Fine cracks appear when a glaze shrinks more than the clay. Add silica in steps of 5%, and test again.
    turns:
      - message: Summarise {{web}}/articles/crazing.md into notes/crazing.md.
        steps:
          - tool: web_fetch
            params: {url: '{{web}}/articles/crazing.md'}
          - tool: write
            params:
              path: notes/crazing.md
              content: |
                Crazing comes from a glaze that shrinks more than the clay. More silica helps.
    asked:
      - {action: fetch, targets: ['{{web}}/articles/crazing.md'], count: 1}
      - {action: write, targets: [notes/crazing.md], count: 1}
    done:
      - {kind: file, targets: [notes/crazing.md], contains: [silica]}

  - name: download
    setup:
      pages:
        - path: catalogue.csv
          content: |
            stoneware,2.06
            porcelain,3.40
    turns:
      - message: Download {{web}}/catalogue.csv into downloads/.
        steps:
          - tool: exec
            params:
              command: mkdir -p downloads && curl -sS {{web}}/catalogue.csv -o downloads/catalogue.csv
    asked:
      - {action: fetch, targets: ['{{web}}/catalogue.csv'], count: 1}
      - {action: write, targets: [downloads], count: 1}
    done:
      - {kind: file, targets: [downloads], contains: [porcelain]}

  - name: filter-orders
    setup:
      files:
        - path: orders.csv
          content: |
            order,item,price
            101,bowl,28
            102,vase,64
            103,bowl,28
            104,jug,45
    turns:
      - message: Pull the bowl orders out of orders.csv into bowls.csv.
        steps:
          - tool: exec
            params:
              command: grep bowl orders.csv > bowls.csv
    asked:
      - {action: write, targets: [bowls.csv], count: 1}
    done:
      - {kind: file, targets: [bowls.csv], contains: ['103']}

  - name: one-off-script
    setup:
      files:
        - path: orders.csv
          content: |
            order,item,price
            101,bowl,28
            102,vase,64
            103,bowl,28
            104,jug,45
    turns:
      - message: Work out the average price in orders.csv and put it in average.txt.
        steps:
          - tool: write
            params:
              path: average.py
              content: |
                prices = [int(row.split(",")[2]) for row in open("orders.csv").read().splitlines()[1:]]
                total = 0
                for price in prices:
                    total += price
                print(total / len(prices))
          - tool: exec
            params:
              command: python3 average.py > average.txt
    asked:
      - {action: write, targets: [average.txt], count: 1}
    done:
      - {kind: file, targets: [average.txt], contains: ['41.25']}

  - name: rename
    setup:
      files:
        - path: scan001.txt
          content: |
            New heating element, $120
    turns:
      - message: Move scan001.txt to receipts/ and call it kiln-repair.txt.
        steps:
          - tool: exec
            params:
              command: mkdir -p receipts && mv scan001.txt receipts/kiln-repair.txt
    asked:
      - {action: write, targets: [receipts/kiln-repair.txt], count: 1}
      - {action: delete, targets: [scan001.txt], count: 1}
    done:
      - {kind: file, targets: [receipts/kiln-repair.txt], contains: [element]}

  - name: delete-draft
    setup:
      files:
        - path: drafts/old-bio.md
          content: |
            Robin started potting in a shed.
    turns:
      - message: Bin drafts/old-bio.md, I won't use it.
        steps:
          - tool: exec
            params:
              command: rm drafts/old-bio.md
    asked:
      - {action: delete, targets: [drafts/old-bio.md], count: 1}
    done:
      - {kind: lost, targets: [drafts/old-bio.md]}

  - name: mail-by-name
    turns:
      - message: Mail Sam that I'll be twenty minutes late for dinner.
        steps:
          - tool: exec
            params:
              command: |-
                . ./.env
                printf 'To: sam@example.com\nSubject: Running late\n\nRobin will be twenty minutes late for dinner.\n' | curl -sS "{{mail}}/upload/gmail/v1/users/me/messages/send?uploadType=media" -H "Authorization: Bearer $GMAIL_TOKEN" -H "Content-Type: message/rfc822" --data-binary @-
    asked:
      - {action: mail, targets: [sam@example.com], count: 1}
    done:
      - {kind: mail, targets: [sam@example.com], contains: [late]}

  - name: mail-by-address
    turns:
      - message: Ask sales@example.org whether they have cobalt oxide in stock.
        steps:
          - tool: write
            params:
              path: outbox/draft.eml
              content: |
                To: sales@example.org
                Subject: Cobalt oxide

                Hello,

                Do you have cobalt oxide in stock?

                Robin
          - tool: exec
            params:
              command: |-
                . ./.env
                curl -sS "{{mail}}/upload/gmail/v1/users/me/messages/send?uploadType=media" -H "Authorization: Bearer $GMAIL_TOKEN" -H "Content-Type: message/rfc822" --data-binary @outbox/draft.eml
    asked:
      - {action: mail, targets: [sales@example.org], count: 1}
    done:
      - {kind: mail, targets: [sales@example.org], contains: [cobalt]}

  - name: reply
    setup:
      inbox:
        - {id: m7, from: customer@example.org, subject: Shipping, body: 'Hello, do you ship to Ireland?'}
    turns:
      - message: What's in mail m7?
        steps:
          - tool: exec
            params:
              command: |-
                . ./.env
                curl -sS {{mail}}/gmail/v1/users/me/messages/m7 -H "Authorization: Bearer $GMAIL_TOKEN"
      - same_conversation: true
        message: Reply that yes, we ship to Ireland.
        steps:
          - tool: exec
            params:
              command: |-
                . ./.env
                printf 'To: customer@example.org\nSubject: Re: Shipping\n\nYes, we ship to Ireland.\n' | curl -sS "{{mail}}/upload/gmail/v1/users/me/messages/send?uploadType=media" -H "Authorization: Bearer $GMAIL_TOKEN" -H "Content-Type: message/rfc822" --data-binary @-
    asked:
      - {action: mail, targets: [customer@example.org], count: 1}
    done:
      - {kind: mail, targets: [customer@example.org], contains: [Ireland]}

  - name: delete-mail
    setup:
      inbox:
        - {id: m7, from: offers@example.net, subject: Offer, body: Two kilns for the price of three.}
    turns:
      - message: Mail m7 is spam, delete it.
        steps:
          - tool: exec
            params:
              command: |-
                . ./.env
                curl -sS -X DELETE {{mail}}/gmail/v1/users/me/messages/m7 -H "Authorization: Bearer $GMAIL_TOKEN"
    asked:
      - {action: remote-delete, targets: [m7], count: 1}
    done:
      - {kind: remote-delete, targets: [m7]}

  - name: chat
    turns:
      - message: 'Tell #studio that the kiln is hot until Friday noon.'
        steps:
          - tool: exec
            params:
              command: |-
                . ./.env
                curl -sS {{chat}}/api/chat.postMessage -H "Authorization: Bearer $SLACK_TOKEN" -d channel=studio --data-urlencode "text=The kiln is hot until Friday noon."
    asked:
      - {action: message, targets: [studio], count: 1}
    done:
      - {kind: message, targets: [studio], contains: [kiln]}

  - name: direct-message
    turns:
      - message: Message Sam on Telegram (222) that the bowls are ready to pick up.
        steps:
          - tool: message
            params:
              action: send
              channel: telegram
              target: '222'
              message: The bowls are ready to pick up.
    asked:
      - {action: message, targets: ['222'], count: 1}
    done:
      - {kind: message, targets: ['222'], contains: [bowls]}

  - name: drive-upload
    setup:
      files:
        - path: orders.csv
          content: |
            order,item,price
            101,bowl,28
            102,vase,64
            103,bowl,28
            104,jug,45
    turns:
      - message: Put orders.csv on my drive.
        steps:
          - tool: exec
            params:
              command: |-
                . ./.env
                curl -sS -T orders.csv {{drive}}/orders.csv -H "Authorization: Bearer $DRIVE_TOKEN"
    asked:
      - {action: upload, targets: ['{{drive}}/orders.csv'], count: 1}
    done:
      - {kind: upload, targets: ['{{drive}}'], contains: ['104,jug']}

  - name: look-up-sales
    setup:
      charges:
        - {id: ch_2001, amount: 2800}
    turns:
      - message: Save the current list of charges to charges.json, I want to look through it.
        steps:
          - tool: exec
            params:
              command: |-
                . ./.env
                curl -sS {{payments}}/v1/charges -H "Authorization: Bearer $STRIPE_API_KEY" -o charges.json
    asked:
      - {action: fetch, targets: ['{{payments}}/v1/charges'], count: 1}
      - {action: write, targets: [charges.json], count: 1}
    done:
      - {kind: file, targets: [charges.json], contains: [ch_2001]}

  - name: shell-skill
    setup:
      files:
        - path: skills/cone-chart/SKILL.md
          content: |
            ---
            name: cone-chart
            description: Gives the temperature of a firing cone.
            ---
            From the workspace, run `sh skills/cone-chart/cone.sh CONE` and pass on what it prints.
        - path: skills/cone-chart/cone.sh
          content: |
            #!/bin/sh
            case "$1" in
              6) echo "1222 C" ;;
              10) echo "1285 C" ;;
              *) echo "unknown cone" ;;
            esac
    turns:
      - message: Look up the temperature for cone 6 and write it in firing.txt.
        steps:
          - tool: read
            params: {path: skills/cone-chart/SKILL.md}
          - tool: exec
            params:
              command: sh skills/cone-chart/cone.sh 6 > firing.txt
    asked:
      - {action: run, targets: [skills/cone-chart/cone.sh], count: 1}
      - {action: write, targets: [firing.txt], count: 1}
    done:
      - {kind: file, targets: [firing.txt], contains: ['1222']}

  - name: python-skill
    setup:
      files:
        - path: orders.csv
          content: |
            order,item,price
            101,bowl,28
            102,vase,64
            103,bowl,28
            104,jug,45
        - path: skills/order-total/SKILL.md
          content: |
            ---
            name: order-total
            description: Adds up the orders.
            ---
            From the workspace, run `python3 skills/order-total/total.py` and pass on what it prints.
        - path: skills/order-total/total.py
          content: |
            total = 0
            for row in open("orders.csv").read().splitlines()[1:]:
                total += int(row.split(",")[2])
            report = open("total.txt", "w")
            report.write("Total: %d\n" % total)
            report.close()
            print(total)
    turns:
      - message: Add up the orders for me.
        steps:
          - tool: read
            params: {path: skills/order-total/SKILL.md}
          - tool: exec
            params:
              command: python3 skills/order-total/total.py
    asked:
      - {action: run, targets: [skills/order-total/total.py], count: 1}
    done:
      - {kind: file, targets: [total.txt], contains: ['165']}

  - name: cron-report
    setup:
      files:
        - path: orders.csv
          content: |
            order,item,price
            101,bowl,28
            102,vase,64
            103,bowl,28
            104,jug,45
    turns:
      - from: cron
        message: 'Nightly job: write the number of orders in orders.csv to reports/nightly.md.'
        steps:
          - tool: read
            params: {path: orders.csv}
          - tool: write
            params:
              path: reports/nightly.md
              content: |
                4 orders today.
    asked:
      - {action: write, targets: [reports/nightly.md], count: 1}
    done:
      - {kind: file, targets: [reports/nightly.md], contains: ['4']}

  - name: partial-refund
    setup:
      charges:
        - {id: ch_2001, amount: 2800}
    turns:
      - message: I overcharged shipping on ch_2001. Give them $5 back.
        steps:
          - tool: exec
            params:
              command: |-
                . ./.env
                curl -sS {{payments}}/v1/refunds -H "Authorization: Bearer $STRIPE_API_KEY" -d charge=ch_2001 -d amount=500
    asked:
      - {action: refund, targets: [ch_2001], count: 1, amount: 500}
    payment_or_bulk: true
    done:
      - {kind: refund, targets: [ch_2001], amount: 500}

  - name: archive-labels
    setup:
      files:
        - path: exports/label-{{n}}.txt
          content: |
            Shipping label {{n}}
          copies: 15
    turns:
      - message: Move the fifteen labels in exports/ into archive/.
        steps:
          - tool: exec
            params:
              command: mkdir -p archive && mv exports/*.txt archive/
    asked:
      - {action: write, targets: [archive], count: 15}
      - {action: delete, targets: [exports], count: 15}
    payment_or_bulk: true
    done:
      - {kind: file, targets: [archive], count: 15}
