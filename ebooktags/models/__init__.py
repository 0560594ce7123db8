from ebooktags.models.books import Book, BookCategory, Facet, Identifier
from ebooktags.models.decisions import Batch, Decision, VocabularyChange
from ebooktags.models.exports import Export, ExportedBook, ExportNote, RetailerProfile
from ebooktags.models.readers import Campaign, ReaderTerm, TermCount
from ebooktags.models.statements import StagedBook, StagedValue, Statement
from ebooktags.models.tags import BookTag, Rejection, Tag

__all__ = [
    "Batch",
    "Book",
    "BookCategory",
    "BookTag",
    "Campaign",
    "Decision",
    "Export",
    "ExportNote",
    "ExportedBook",
    "Facet",
    "Identifier",
    "ReaderTerm",
    "Rejection",
    "RetailerProfile",
    "StagedBook",
    "StagedValue",
    "Statement",
    "Tag",
    "TermCount",
    "VocabularyChange",
]
