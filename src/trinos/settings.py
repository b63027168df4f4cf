"""A workspace's settings: trinos.toml, overridden by TRINOS_* variables."""

import os
import re
import tomllib
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveInt,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict, SettingsError

from trinos.collection.token import TOKEN_BLOCK, TOKEN_VARIABLE
from trinos.errors import TrinosError
from trinos.workspace import Workspace

OTHER_CITY = "Other"


class City(BaseModel):
    """A city to report on. A plain name stands for a city in Colombia."""

    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)

    name: str = Field(min_length=1, max_length=100)
    country: str = "CO"
    aliases: tuple[str, ...] = ()
    radius_km: float | None = Field(default=None, gt=0, le=200)

    @model_validator(mode="before")
    @classmethod
    def _from_plain_name(cls, entry: object) -> object:
        return {"name": entry} if isinstance(entry, str) else entry


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="TRINOS_", extra="forbid", frozen=True, hide_input_in_errors=True
    )

    cities: list[City] = [
        City(name=name) for name in ("Bogotá", "Medellín", "Cali", "Cartagena", "Cúcuta", "Pereira")
    ]
    timezone: ZoneInfo = ZoneInfo("America/Bogota")
    word_forms: Literal["lemmas", "stems"] = "lemmas"
    stop_words: list[str] = []
    set_aside_limit: float = Field(0.05, ge=0, le=1)
    k_values: list[int] = []
    sweep_seeds: PositiveInt = 3
    lda: Literal["gibbs", "gensim"] = "gibbs"
    dask_scheduler: str = Field("", pattern=r"^(((tcp|tls)://)?[\w.:\[\]-]+:\d{1,5})?$")
    seed: int = Field(0, ge=0, lt=2**32)
    report_language: Literal["es", "en"] = "es"
    retention_days: int = Field(0, ge=0, le=36_500)
    threads: int = Field(os.cpu_count() or 1, ge=1, le=4096)
    # Collection from X. Its token is no setting, because settings are recorded with each run.
    country: str = Field("CO", pattern="^([A-Za-z]{2})?$")
    language: str = Field("es", pattern="^[a-z]{2,3}(-[A-Z]{2})?$")
    keywords: list[Annotated[str, Field(pattern=r"\S")]] = []
    areas: list[tuple[float, float, float, float]] = []
    monthly_cap: NonNegativeInt = 10_000
    x_api_url: str = "https://api.x.com"

    @field_validator("cities")
    @classmethod
    def _distinct_city_names(cls, cities: list[City]) -> list[City]:
        names = [OTHER_CITY, *(city.name for city in cities)]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise ValueError(f'"{repeated[0]}" is taken; tell namesakes apart as in "Cartagena, Murcia"')
        return cities

    @field_validator("k_values")
    @classmethod
    def _usable_topic_counts(cls, values: list[int]) -> list[int]:
        if not all(2 <= k <= 500 for k in values):
            raise ValueError("each K must be from 2 to 500")
        return sorted(set(values))

    @field_validator("areas")
    @classmethod
    def _boxes(cls, areas: list[tuple[float, ...]]) -> list[tuple[float, ...]]:
        if not all(
            -180 <= west < east <= 180 and -90 <= south < north <= 90 for west, south, east, north in areas
        ):
            raise ValueError("each area is [west, south, east, north], in degrees")
        return areas

    @field_validator("x_api_url")
    @classmethod
    def _safe_for_a_token(cls, url: str) -> str:
        if not re.fullmatch(
            r"(https://[\w.-]+|http://(localhost|127(\.\d+){3}|\[::1\]))(:\d+)?(/[\w./-]*)?", url
        ):
            raise ValueError("must be like https://api.x.com; plain http is only for this machine")
        return url

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings


def load_settings(workspace: Workspace) -> Settings:
    path = workspace.settings
    try:
        written = tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
        if any(re.search("(bearer|token)$", name, re.I) for name in written):
            raise TrinosError(
                f"{path}: a token does not belong in a file. Delete that line and set {TOKEN_VARIABLE}, "
                f"or save a Prefect Secret block named {TOKEN_BLOCK}."
            )
        return Settings(**written)
    except SettingsError as error:
        raise TrinosError(f"A TRINOS_* list must be JSON, such as [5, 10]: {error}.") from error
    except ValidationError as error:
        problems = [
            f"{'.'.join(map(str, problem['loc']))}: "
            + ("no such setting" if problem["type"] == "extra_forbidden" else problem["msg"])
            for problem in error.errors()
        ]
        raise TrinosError(f"{path} or a TRINOS_* variable: {'; '.join(problems)}.") from error
    except (ValueError, RecursionError) as error:
        raise TrinosError(f"{path}: not valid TOML in UTF-8 ({error}).") from error
