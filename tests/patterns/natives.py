from verify.api import native


@native("is_static")
def is_static(type_):
    return type_.is_scalar | type_.has_static_shape
