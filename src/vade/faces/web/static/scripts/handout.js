import { watch } from "./live/watch.js";

const button = document.getElementById("print");
button.hidden = false;
button.onclick = () => print();
watch();
