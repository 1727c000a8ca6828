"""A stand-in for obs-websocket 5 on loopback, which keeps scenes as OBS does."""

import base64
import hashlib
import threading
from contextlib import contextmanager
from itertools import count

import msgpack
from websockets.sync.server import serve

from turtlebox.inputs.obs.scene import SCENE

PASSWORD = "密码 pass"
CAPTURES = {"windows": "window_capture", "macos": "screen_capture", "debian": "xcomposite_input"}


class RefusedError(Exception):
    pass


def digest(text):
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


class StandIn:
    """`scenes` lists each scene's items, bottom first. A request that it lacks is refused."""

    def __init__(self, platform="windows"):
        self.platform, self.canvas, self.camera_size = platform, (1080, 1920), (1280, 720)
        self.windows = ["Turtlebox", "Turtlebox Stage notes", "Turtlebox Stage"]
        self.inputs = {
            "Music": {"kind": "ffmpeg_source"},
            "Desktop": {"kind": "monitor_capture"},
            "摄像头": {"kind": "dshow_input"},
            "Phone": {"kind": "droidcam_obs"},
        }
        self.scenes = {"Mine": [{"sceneItemId": 1, "sourceName": "摄像头"}]}
        self.filters, self.requests, self.hangs_up_at = {}, [], None
        self._ids = count(2)

    def item(self, source):
        [item] = (each for each in self.scenes[SCENE] if each["sourceName"] == source)
        return item

    def order(self):
        return [item["sourceName"] for item in self.scenes[SCENE]]

    def handle(self, socket):
        def send(op, data):
            socket.send(msgpack.packb({"op": op, "d": data}))

        send(0, {"rpcVersion": 1, "authentication": {"salt": "s", "challenge": "c"}})
        if msgpack.unpackb(socket.recv())["d"]["authentication"] != digest(
            digest(PASSWORD + "s") + "c"
        ):
            socket.close(4009, "Authentication failed.")
            return
        send(2, {"negotiatedRpcVersion": 1})
        for message in socket:
            request = msgpack.unpackb(message)["d"]
            self.requests.append(kind := request["requestType"])
            crashes = kind == "GetInputPropertiesListPropertyItems" and self.platform != "windows"
            if crashes or kind == self.hangs_up_at:
                return
            try:
                data, status = (
                    self.answer(kind, request["requestData"]),
                    {"result": True, "code": 100},
                )
            except RefusedError as error:
                data, status = None, {"result": False, "code": 601, "comment": str(error)}
            send(7, request | {"requestStatus": status, "responseData": data})

    def answer(self, kind, fields):  # noqa: C901
        items = self.scenes.get(fields.get("sceneName"), [])
        item = next((i for i in items if i["sceneItemId"] == fields.get("sceneItemId")), None)
        match kind:
            case "GetVersion":
                return {"platform": self.platform}
            case "GetVideoSettings":
                return dict(zip(("baseWidth", "baseHeight"), self.canvas, strict=True))
            case "GetInputKindList":
                return {"inputKinds": ["ffmpeg_source", CAPTURES.get(self.platform, "pipewire")]}
            case "GetInputList":
                named = self.inputs.items()
                return {"inputs": [{"inputName": n, "inputKind": i["kind"]} for n, i in named]}
            case "GetSceneList":
                return {"scenes": [{"sceneName": name} for name in self.scenes]}
            case "CreateScene":
                self._claim(fields["sceneName"])
                self.scenes[fields["sceneName"]] = []
            case "CreateInput":
                self._claim(name := fields["inputName"])
                self.inputs[name] = {"kind": fields["inputKind"], **fields["inputSettings"]}
                return self.answer("CreateSceneItem", fields | {"sourceName": name})
            case "SetInputSettings":
                self.inputs[fields["inputName"]] |= fields["inputSettings"]
            case "GetInputPropertiesListPropertyItems":
                named = "[Turtlebox.exe]: {}".format
                return {
                    "propertyItems": [
                        {"itemName": named(title), "itemValue": f"{title}:Qt", "itemEnabled": True}
                        for title in self.windows
                    ]
                }
            case "CreateSceneItem":
                made = {"sceneItemId": next(self._ids), "sourceName": fields["sourceName"]}
                items.append(made | {"Enabled": fields["sceneItemEnabled"]})
                return made
            case "GetSceneItemList":
                return {"sceneItems": items}
            case "RemoveSceneItem":
                items.remove(item)
            case "GetSceneItemTransform":
                width, height = self.camera_size
                return {"sceneItemTransform": {"sourceWidth": width, "sourceHeight": height}}
            case "GetSceneItemIndex":
                return {"sceneItemIndex": items.index(item)}
            case "SetSceneItemIndex":
                items.remove(item)
                items.insert(fields["sceneItemIndex"], item)
            case "SetSceneItemEnabled" | "SetSceneItemTransform":
                what = kind.removeprefix("SetSceneItem")
                item[what] = fields[f"sceneItem{what}"]
            case "GetSourceFilterList":
                return {"filters": [{"filterName": name} for name in self.filters]}
            case "CreateSourceFilter":
                self.filters[fields["filterName"]] = {"enabled": True, **fields["filterSettings"]}
            case "SetSourceFilterSettings":
                self.filters[fields["filterName"]] |= fields["filterSettings"]
            case "SetSourceFilterEnabled":
                self.filters[fields["filterName"]]["enabled"] = fields["filterEnabled"]
            case _:
                raise RefusedError("Your request type is not valid.")
        return None

    def _claim(self, name):
        if name in self.scenes or name in self.inputs:
            raise RefusedError("A source already exists by that name.")


@contextmanager
def serving(handler):
    """Yields the port."""
    with serve(handler, "127.0.0.1", 0, subprotocols=["obswebsocket.msgpack"]) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.socket.getsockname()[1]
