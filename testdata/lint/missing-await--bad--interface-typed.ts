interface Store { has(key: string): Promise<boolean>; put(key: string): Promise<void> }
export async function claim(store: Store, key: string): Promise<boolean> {
  if (store.has(key)) return false; // want missing-await
  await store.put(key);
  return true;
}
