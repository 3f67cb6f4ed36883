export const element = (tag: string, props: object | null, ...children: string[]) => `<${tag}>${children.join('')}</${tag}>`;
