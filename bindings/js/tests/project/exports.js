// Lets a test in the checkout import the package as the project does.

export * from "fourline";
