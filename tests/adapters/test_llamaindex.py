import pickle

import pytest
from llama_index.core import Document, MockEmbedding
from llama_index.core.ingestion import IngestionPipeline
from llama_index.core.ingestion.pipeline import get_transformation_hash

from chunker import Chunker
from chunker.adapters.llamaindex import EvenNodeParser
from chunker.tokens import load_tokenizer
from tests.batch.support import page


def test_it_gives_the_librarys_chunks_linked_to_their_document():
    nodes = EvenNodeParser(chunk_size=64)([Document(text=page(1), id_="a")])
    assert [(n.id_, n.get_content("embed"), n.start_char_idx, n.ref_doc_id) for n in nodes] == [
        (c.id, c.text, c.start_char, "a") for c in Chunker(64).chunk(page(1), source="a")
    ]
    assert [node.next_node.node_id for node in nodes[:-1]] == [node.id_ for node in nodes[1:]]
    assert nodes[-1].metadata["heading_path"] == "Page 1 > Part 2"


@pytest.mark.parametrize(("words", "is_embedded"), [(1, True), (45, True), (500, False)])
@pytest.mark.parametrize("options", [{}, {"chunk_overlap": 60}, {"heading_line": False}])
def test_what_the_pipeline_embeds_stays_within_the_cap(words, is_embedded, options):
    embedded = []

    class Recorder(MockEmbedding):
        def _get_text_embedding(self, text):
            embedded.append(text)
            return [0.0]

    text = f"---\nauthor: {'Name ' * 99}\n---\n{page(1)}\n{'word ' * 999}"
    document = Document(text=text, metadata={"summary": "about " * words})
    parser = EvenNodeParser(chunk_size=128, **options)
    nodes = IngestionPipeline(transformations=[parser, Recorder(1)]).run(documents=[document])
    assert len(embedded) == len(nodes) > 9
    assert max(load_tokenizer("cl100k_base").count(embedded)) <= 128
    assert {text.startswith("summary: about") for text in embedded} == {is_embedded}
    assert all({"summary", "author"} <= node.metadata.keys() for node in nodes)
    assert document.excluded_embed_metadata_keys == []


def test_the_frameworks_own_options():
    parser = EvenNodeParser(include_metadata=False, id_func=lambda n, doc: f"{doc.id_}-{n}")
    (node,) = parser([Document(text="Text.", id_="a", metadata={"team": "x"})])
    assert (node.id_, node.metadata) == ("a-0", {})


def test_settings_survive_copying_and_reach_the_cache_key():
    parser = EvenNodeParser(chunk_size=64, heading_line=False)
    documents = [Document(text=page(1))]
    for copy in (pickle.loads(pickle.dumps(parser)), EvenNodeParser.from_dict(parser.to_dict())):
        assert copy(documents) == parser(documents)
    other = EvenNodeParser(chunk_size=64)
    assert get_transformation_hash(documents, parser) != get_transformation_hash(documents, other)
