const summer = new Date('2025-07-01T02:30:00Z');
const winter = new Date('2025-01-01T02:30:00Z');
for (const timeZone of ['UTC', 'America/New_York', 'Asia/Kolkata', 'Europe/Berlin']) {
  console.log(summer.toLocaleString('en-US', { timeZone }), winter.toLocaleDateString('en-US', { timeZone, weekday: 'long' }));
  console.log(new Intl.DateTimeFormat('en', { timeZone, dateStyle: 'medium', timeStyle: 'short' }).format(winter));
}
console.log('ä'.localeCompare('z', 'de'), summer.toLocaleString('default', { month: 'long', timeZone: 'UTC' }));
