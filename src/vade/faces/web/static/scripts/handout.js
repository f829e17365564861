import { watch } from "./watch.js";

const button = document.getElementById("print");
button.hidden = false;
button.onclick = () => print();
watch();
