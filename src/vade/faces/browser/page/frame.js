parent.adopt(window); // the first script of every page in the frame (see shell.js)
