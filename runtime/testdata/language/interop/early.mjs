import { late } from './late.mjs';

try {
  console.log(late);
} catch (error) {
  console.log(error.message);
}
