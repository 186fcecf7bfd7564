// Makes a Node.js server that names only a port listen on the loopback address.
import { Server } from "node:net";

const listen = Server.prototype.listen;
Server.prototype.listen = function (port, ...rest) {
  return listen.call(this, Number(port), "127.0.0.1", ...rest.filter((x) => typeof x === "function"));
};
