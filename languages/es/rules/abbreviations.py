"""Abbreviations and signs, with the ways in which readers say them."""

from languages.writing.ways import table

# Read so with or without a full stop.
ABBREVIATIONS = table("""
    sr = señor; sra = señora; srta = señorita; sres = señores; dr = doctor; dra = doctora; dña = doña
    d.ª = doña; m.ª = maría; mª = maría; lic = licenciado|licenciada; ing = ingeniero|ingeniera
    prof = profesor; profa = profesora; ud = usted; uds = ustedes; vd = usted; jr = júnior
    av = avenida; avda = avenida; blvd = bulevar; ctra = carretera; pza = plaza; c/ = calle; st = street|calle
    depto = departamento; dpto = departamento; apdo = apartado; edif = edificio; s/n = sin número
    izq = izquierda; izda = izquierda; dcha = derecha; c.p = código postal|ce pe; cdmx = ciudad de méxico
    ee. uu = estados unidos; ee.uu = estados unidos; eeuu = estados unidos; e.u.a = estados unidos
    cía = compañía; ltda = limitada; inc = inc|incorporated; s.a = ese a|sociedad anónima
    s.l = ese ele|sociedad limitada; c.v = ce ve|ce uve|capital variable
    núm = número; nro = número; pág = página; págs = páginas; arts = artículos; cta = cuenta
    tel = teléfono; tfno = teléfono; ext = extensión; ref = referencia; aprox = aproximadamente
    máx = máximo; mín = mínimo; etc = etcétera; p. ej = por ejemplo; p.ej = por ejemplo; vs = versus
    y/o = y o|y u o; c/u = cada uno|cada una; n/a = no aplica|ene a; m.n = moneda nacional|eme ene
""")

# Words in their own right, unless a full stop and then a name or a number follow.
DOTTED = table("""
    art = artículo; cap = capítulo; sec = sección; frac = fracción; apto = apartamento; apt = apartamento
    col = colonia; ave = avenida; int = interior; cd = ciudad; edo = estado; sta = santa; sto = santo
    exp = expediente; lun = lunes; mié = miércoles; jue = jueves; vie = viernes; sáb = sábado; dom = domingo
""")

# Said so before a ZIP code, where they may also be spelled.
STATES = table("""
    AZ = arizona; CA = california; CO = colorado; FL = florida; GA = georgia; IL = illinois; NV = nevada
    NJ = nueva jersey; NM = nuevo méxico; NY = nueva york; NC = carolina del norte; PA = pensilvania
    PR = puerto rico; TX = texas|tejas; WA = washington
""")

# A form for any signer has both, as "el/la". Readers say either, or both.
ALTERNATIVES = ("el/la", "los/las", "él/ella", "un/una", "del/de la", "yo/nosotros", "mi/nuestro", "mi/mis")

SYMBOLS = table("""
    & = y; @ = arroba; # = número; % = por ciento; + = más; × = por; ± = más o menos; § = sección
    §§ = secciones; ¶ = párrafo; ~ = aproximadamente; ≈ = aproximadamente; ° = grados; € = euros; £ = libras
    ≤ = como máximo|menor o igual que; ≥ = como mínimo|mayor o igual que; < = menos de|menor que
    > = más de|mayor que
""") | {"=": ("igual a", "es igual a")}
