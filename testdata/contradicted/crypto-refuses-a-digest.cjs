try { require('crypto').pbkdf2('a', 'b', 1, 8, 'nope', () => console.log('cb')); } catch (e) { console.log('threw'); } console.log('end');
