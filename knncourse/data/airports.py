"""The world's airports, from the `airportsdata` package."""

import airportsdata
import numpy as np


def airports() -> tuple[list[str], np.ndarray]:
    """Each airport that has a three-letter code: its name, and its (latitude, longitude).

    Angles are in degrees. Compiled by Mike Borsetti from mwgg/Airports; MIT licence.
    """
    listed = sorted(airportsdata.load("IATA").items())
    names = [f"{airport['name']} ({code})" for code, airport in listed]
    return names, np.array([(airport["lat"], airport["lon"]) for _, airport in listed])
