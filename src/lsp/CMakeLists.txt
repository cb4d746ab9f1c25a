butai_layer(lsp USES lang story PACKAGES jansson)
