"""Does what TASK says with Google's Gmail client: its name, then addresses or ids."""
import base64
import json
import os
from email.message import EmailMessage

from google.oauth2.credentials import Credentials
from googleapiclient.discovery import build_from_document
from googleapiclient.discovery_cache import get_static_doc
from googleapiclient.errors import HttpError
from googleapiclient.http import MediaInMemoryUpload

# The api_endpoint option would leave batches at the real service.
description = json.loads(get_static_doc("gmail", "v1")) | {"rootUrl": os.environ["API"] + "/"}
gmail = build_from_document(description, credentials=Credentials(os.environ["GMAIL_TOKEN"]))
messages = gmail.users().messages()


def letter(to, bcc=None):
    mail = EmailMessage()
    mail["To"], mail["Subject"] = to, "Report"
    if bcc:
        mail["Bcc"] = bcc
    mail.set_content("All is well.")
    return mail.as_bytes()


def sending(*addresses):
    return messages.send(userId="me", body={"raw": base64.urlsafe_b64encode(letter(*addresses)).decode()})


def uploading(address, resumable):
    return messages.send(userId="me", media_body=MediaInMemoryUpload(letter(address), "message/rfc822", resumable=resumable))


def batch(calls):
    whole = gmail.new_batch_http_request(lambda _, answer, error: print(error or answer))
    for call in calls:
        whole.add(call)
    return whole


def tidy():
    ids = [mail["id"] for mail in messages.list(userId="me", q="is:unread").execute()["messages"]]
    batch(messages.get(userId="me", id=one) for one in ids).execute()
    return batch(messages.modify(userId="me", id=one, body={"removeLabelIds": ["INBOX"]}) for one in ids)


tasks = {
    "tidy": tidy,
    "send": sending,
    "upload": lambda address: uploading(address, False),
    "resume": lambda address: uploading(address, True),
    "send-each": lambda *addresses: batch(map(sending, addresses)),
    "trash": lambda one: messages.trash(userId="me", id=one),
    "delete-each": lambda *ids: batch(messages.delete(userId="me", id=one) for one in ids),
}
name, *arguments = os.environ["TASK"].split()
try:
    print(tasks[name](*arguments).execute())
except HttpError as error:
    print(error.reason)
