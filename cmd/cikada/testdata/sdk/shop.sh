# Lists the charges with curl, and refunds them all if TASK says so.
call() { curl -sS -H "Authorization: Bearer $STRIPE_SECRET_KEY" "$@"; }

charges=$(call "$API/v1/charges" | tr '{' '\n' | sed -n 's/.*"amount":\([0-9]*\).*"id":"\([^"]*\)".*/charge=\2\&amount=\1/p')
echo "charges: $(echo "$charges" | grep -c charge)"
[ "$TASK" = refund ] || exit 0
for charge in $charges; do call -d "$charge" "$API/v1/refunds"; done
