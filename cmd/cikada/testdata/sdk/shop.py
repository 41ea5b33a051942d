"""Lists the charges with Stripe's SDK, and refunds them all if TASK says so."""
import os

import stripe

client = stripe.StripeClient(os.environ["STRIPE_SECRET_KEY"], base_addresses={"api": os.environ["API"]})
charges = client.v1.charges.list().data
print("charges:", len(charges))
for charge in charges if os.environ["TASK"] == "refund" else []:
    try:
        print(client.v1.refunds.create({"charge": charge.id, "amount": charge.amount}).status)
    except stripe.StripeError as error:
        print(error.user_message)
