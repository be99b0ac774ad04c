from langchain_core.documents import Document
from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_core.vectorstores import InMemoryVectorStore
from langchain_text_splitters import TextSplitter

from chunker import Chunker
from chunker.adapters.langchain import EvenTextSplitter
from tests.batch.support import page


def test_it_gives_the_librarys_chunks_with_the_documents_metadata():
    splitter = EvenTextSplitter(chunk_size=64, chunk_overlap=0, add_start_index=True)
    assert isinstance(splitter, TextSplitter)
    original = Document(page(1), metadata={"source": "a.docx", "tags": ["x"]})
    documents = splitter.transform_documents([original])
    chunks = Chunker(64).chunk(page(1), "markdown", source="a.docx")
    assert [(d.id, d.page_content, d.metadata["start_index"]) for d in documents] == [
        (c.id, c.text, c.start_char) for c in chunks
    ]
    assert splitter.split_text(page(1)) == [chunk.text for chunk in chunks]
    documents[0].metadata["tags"].append("y")
    assert documents[-1].metadata["tags"] == original.metadata["tags"] == ["x"]
    assert documents[-1].metadata["heading_path"] == "Page 1 > Part 2"


def test_a_store_loses_no_page_to_a_shared_id():
    pages = [Document("Same.", metadata=metadata) for metadata in [{"source": "a.pdf"}, {}] * 2]
    store = InMemoryVectorStore(DeterministicFakeEmbedding(size=4))
    store.add_documents(EvenTextSplitter().split_documents(pages))
    for metadata in ({"source": "a.pdf", "page": 1}, {"source": "a.pdf", "page": 2}, {"user": 1}):
        store.add_documents(EvenTextSplitter().create_documents(["Same."], [metadata]))
    assert len(store.store) == 7


def test_the_frameworks_ways_to_measure_length():
    by_characters = EvenTextSplitter(chunk_size=200, length_function=len).split_text(page(1))
    assert 100 < max(map(len, by_characters)) <= 200
    splitter = EvenTextSplitter.from_tiktoken_encoder(model_name="gpt-4o", chunk_size=64)
    expected = Chunker(64, tokenizer="o200k_base").chunk(page(1))
    assert splitter.split_text(page(1)) == [chunk.text for chunk in expected]
