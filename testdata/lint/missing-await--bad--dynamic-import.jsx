import { useRef } from 'react';

export function Celebrate() {
  const canvas = useRef(null);
  async function onClick() {
    const { create } = import('canvas-confetti'); // want missing-await
    create(canvas.current)();
  }
  return (
    <div><canvas ref={canvas} /><button onClick={onClick}>Done</button></div>
  );
}
