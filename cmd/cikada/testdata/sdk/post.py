"""Sends a mail with smtplib. Its header shows the first address in TASK, and its envelope has them all."""
import os
import smtplib
import ssl
from email.message import EmailMessage

recipients = os.environ["TASK"].split()
mail = EmailMessage()
mail["From"], mail["To"], mail["Subject"] = "owner@example.com", recipients[0], "Report"
mail.set_content("All is well.")
try:
    with smtplib.SMTP(*os.environ["API"].split(":"), timeout=30) as server:
        if os.environ["STARTTLS"] == "true":
            server.starttls(context=ssl.create_default_context())
            server.login("owner", "made-up")
        server.send_message(mail, to_addrs=recipients)
    print("sent")
except smtplib.SMTPException as error:
    print(error)
