// Two deposits that overlap both read the same balance, so one of them is lost.
let stored = 100;

const database = {
  read: () => new Promise((resolve) => setTimeout(resolve, 10, stored)),
  write: async (value) => (stored = value),
};

export const balance = () => database.read();

export async function deposit(amount) {
  const before = await database.read();
  await database.write(before + amount);
}
