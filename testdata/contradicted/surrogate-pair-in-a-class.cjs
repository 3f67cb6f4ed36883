console.log(/^[\ud83d\ude00]$/u.test('😀'));
