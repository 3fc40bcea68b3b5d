from .errors import TallyError as TallyError
