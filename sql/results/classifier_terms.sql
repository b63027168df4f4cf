-- One row per class and each of its 30 most telling terms in the analysed posts. Key: (class, rank).
create table results.classifier_terms as
select learned_from, class, rank, term, strength, authors
from classifier_terms
order by class, rank;

comment on table results.classifier_terms is 'One row per class and each of its 30 most telling terms in the analysed posts.';
comment on column results.classifier_terms.learned_from is 'What the classifier was trained on.';
comment on column results.classifier_terms.class is 'negative, neutral or positive.';
comment on column results.classifier_terms.rank is '1 is the most telling.';
comment on column results.classifier_terms.term is 'A word, #hashtag or emoji that at least 10 authors use.';
comment on column results.classifier_terms.strength is
    'The log of the factor by which the term, alone in a post, multiplies the odds of the class.';
comment on column results.classifier_terms.authors is 'Authors who use it, in the whole corpus.';
