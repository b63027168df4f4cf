"""Invented posts on a few subjects, and the topics that a run finds for them."""

import random

from pipeline import post, query

SUBJECTS = {
    "sport": "gol partido estadio equipo árbitro hincha liga torneo jugador camiseta penal portero",
    "health": "hospital médico paciente clínica enfermera cirugía receta fiebre camilla dosis virus contagio",
    "transport": "bus taxi trancón avenida semáforo pasaje estación ruta conductor puente carril peaje",
    "food": "arepa sopa almuerzo queso panela arroz cocina postre frijol tamal jugo empanada",
    "school": "colegio profesor examen tarea alumno clase cuaderno recreo rector matrícula beca salón",
}
VOLCANO = "volcán ceniza erupción cráter lava azufre fumarola magma albergue ladera sismo alerta"


def posts_on(subjects, each, seed=0):
    draw = random.Random(seed).sample
    return [post(" y ".join(draw(words.split(), 6))) for words in subjects for _ in range(each)]


def topic_on(workspace, words):
    """The id and label of the topic that gives these words most weight."""
    sql = """
        select topic_id, label from topics join topic_terms using (topic_id)
        where list_contains(?, term) group by all having sum(weight) > 0.5
        order by sum(weight) desc limit 1"""
    [found] = query(workspace, sql, words.split())
    return found
