export const ASKS_FIRST = {
  read: false,
  "ui-write": false,
  "user-data": true,
  broker: true,
} as const;
