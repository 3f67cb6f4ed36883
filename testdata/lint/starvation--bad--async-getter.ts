let status = 'pending';
async function getStatus() { return status; }
export async function waitForJob() {
  setTimeout(() => { status = 'done'; }, 500);
  while ((await getStatus()) !== 'done') { // want starvation
    console.log('still waiting');
  }
}
