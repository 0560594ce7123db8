class UserError(Exception):
    """A refusal that pages, the API, jobs and commands show as it is: it names the cause and the fix."""
