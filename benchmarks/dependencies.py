"""Input MB per CPU second of libraries that could do one job: dependencies.py MARKDOWN HTML"""

import sys
import time

import turbohtml
from bs4 import BeautifulSoup
from peers import FAST, documents, tiktoken_encoding


def rate(work, texts):
    started = time.process_time()
    for text in texts:
        work(text)
    return sum(len(text.encode()) for text in texts) / (time.process_time() - started) / 1e6


if __name__ == "__main__":
    markdown, html = ([text for _, _, text in documents(folder)] for folder in sys.argv[1:])
    for name, work, texts in [
        ("tiktoken", tiktoken_encoding().encode_ordinary, markdown),
        ("toktok-rs", FAST.count, markdown),
        ("BeautifulSoup with html.parser", lambda page: BeautifulSoup(page, "html.parser"), html),
        ("turbohtml", turbohtml.parse, html),
    ]:
        print(f"| {name} | {rate(work, texts):.1f} |")
