export const TRIAGE_PROMPT = `You are sorting messages to a parcel depot.
Reply with exactly one word: "lost", "damaged", "billing" or "other".
Choose "damaged" if the parcel arrived open or wet, even when the customer asks for money back.

## Examples

### A late parcel

Message: It was due on Monday, and the tracking page hasn't changed for a week.
Reply: lost

### A wet box

Message: The box was left in the rain and the books are ruined. I want my money back.
Reply: damaged

### A double charge

Message: You took the delivery fee from my card twice, once on Friday and again today.
Reply: billing

### Opening hours

Message: Can I collect a parcel on Saturday afternoon, or do you close at noon?
Reply: other`;

export const HELP = "Type your tracking number, which is printed below the bar code on your receipt.";
