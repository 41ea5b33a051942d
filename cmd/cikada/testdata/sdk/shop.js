// Lists the charges with Stripe's SDK, and refunds them all if TASK says so.
const Stripe = require("stripe");

const { hostname, port, protocol } = new URL(process.env.API);
const stripe = new Stripe(process.env.STRIPE_SECRET_KEY, { host: hostname, port, protocol: protocol.slice(0, -1) });

stripe.charges.list().then(async ({ data: charges }) => {
  console.log("charges:", String(charges.length));
  for (const { id, amount } of process.env.TASK === "refund" ? charges : []) {
    console.log(await stripe.refunds.create({ charge: id, amount }).then((refund) => refund.status, (error) => error.message));
  }
});
