"""Where the stage and the camera stand on OBS's canvas, as scene item transforms."""

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QTransform

from turtlebox.stage.settings import StageSettings

Transform = dict[str, object]

_CENTRED = 0  # OBS's alignment flags.


def to_canvas(stage: StageSettings, canvas: QSizeF) -> QTransform:
    """From design units, for a stage that is centred and as large as fits."""
    size = QSizeF(*stage.size)
    fitted = size.scaled(canvas, Qt.AspectRatioMode.KeepAspectRatio)
    margin, scale = (canvas - fitted) / 2, fitted.width() / size.width()
    return QTransform.fromTranslate(margin.width(), margin.height()).scale(scale, scale)


def stage_transform(rect: QRectF, *, turned: bool) -> Transform:
    """It covers `rect`, so that the picture fills it even if its window has bars at the sides."""
    size = rect.size().transposed() if turned else rect.size()
    return _transform(rect.center(), size, "OUTER", QSizeF(0, 0)) | {"rotation": 90 * turned}


def camera_transform(rect: QRectF, source: QSizeF) -> Transform:
    """The middle of a picture of size `source`, cropped to the shape of `rect`."""
    kept = rect.size().scaled(source, Qt.AspectRatioMode.KeepAspectRatio)
    return _transform(rect.center(), rect.size(), "INNER", (source - kept) / 2)


def _transform(centre: QPointF, size: QSizeF, fit: str, crop: QSizeF) -> Transform:
    return {
        "positionX": centre.x(),
        "positionY": centre.y(),
        "alignment": _CENTRED,
        "rotation": 0,
        "boundsType": f"OBS_BOUNDS_SCALE_{fit}",
        "boundsAlignment": _CENTRED,
        "boundsWidth": size.width(),
        "boundsHeight": size.height(),
        **dict.fromkeys(("cropLeft", "cropRight"), round(crop.width())),
        **dict.fromkeys(("cropTop", "cropBottom"), round(crop.height())),
    }
