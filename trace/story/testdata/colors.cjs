console.log('\x1b[31mred\x1b[0m and \x1b[38;5;12mblue\x1b[39m');
console.log('bell\x07');

// want: The program prints `red and blue`.
// want: The program prints `bell\a`.
