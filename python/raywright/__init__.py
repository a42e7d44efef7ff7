"""Raywright, a fast ray tracer: pictures of 3D models and scenes, and rays against them, as numpy arrays.

import raywright as rw
rw.render("part.stl", material="steel").save("part.png")
"""

from ._errors import Error as Error
from ._errors import Warning as Warning
from ._objects import Animation as Animation
from ._objects import Camera as Camera
from ._objects import Environment as Environment
from ._objects import Item as Item
from ._objects import Material as Material
from ._objects import Medium as Medium
from ._objects import Scene as Scene
from ._objects import Source as Source
from ._objects import Texture as Texture
from ._objects import Volume as Volume
from ._objects import info as info
from ._objects import load as load
from ._objects import measure as measure
from ._picture import CameraMatrices as CameraMatrices
from ._picture import Picture as Picture
from ._picture import Video as Video
from ._progress import Progress as Progress
from ._rays import Closest as Closest
from ._rays import Hits as Hits
from ._rays import RayCaster as RayCaster
from ._rendering import Session as Session
from ._rendering import frames as frames
from ._rendering import render as render
from ._rendering import turntable as turntable
from ._rendering import video as video
from ._schema import *  # noqa: F403
from .lib import _core

__version__: str = _core.version
has_denoiser = _core.has_denoiser
