"""Abbreviations and contractions, with the ways in which readers say them."""

from languages.writing.ways import table

# Read so with or without a full stop.
ABBREVIATIONS = table("""
    mr = mister; mrs = mrs; ms = ms|miss; mx = mix; prof = professor; jr = junior; sr = senior; esq = esquire
    dr = drive|doctor; st = street|saint; mt = mount; ave = avenue|ave; rd = road; blvd = boulevard
    ln = lane; hwy = highway; pkwy = parkway; ste = suite; bldg = building; sq = square; po = p. o.
    inc = incorporated|inc|including; ltd = limited|l. t. d.; corp = corporation|corp; bros = brothers
    dept = department; govt = government; assn = association; acct = account; amt = amount; pmt = payment
    approx = approximately|approx; incl = including|inclusive; excl = excluding|exclusive; qty = quantity
    etc = et cetera; vs = versus|v. s.; tel = telephone|tel; ext = extension; ref = reference|ref
    attn = attention; e.g = for example|e. g.; i.e = that is|i. e.; p.a = per annum|a year|per year|p. a.
    pcm = per calendar month|a month|per month|p. c. m.; dob = date of birth|d. o. b.; ok = okay
    d.o.b = date of birth|d. o. b.; ph.d = p. h. d.; and/or = and or|and slash or
    c/o = care of|c. o.; n/a = not applicable|n. a.; a/c = account|a. c.; w/o = without; w/ = with
    d/b/a = doing business as|d. b. a.; t/a = trading as|t. a.
    t&cs = terms and conditions|t. and c.'s|t.'s and c.'s; w/c = week commencing|w. c.
    w/e = week ending|w. e.; p/w = per week|a week|p. w.; pw = per week|a week|p. w.
    m-f = monday through friday|monday to friday|m. to f.; msg = message; msgs = messages
    thru = through; thur = thursday; ea = each; yrs = years; mos = months; hrs = hours; wks = weeks
    feb = february|feb; aug = august; sep = september; sept = september|sept; oct = october
    nov = november; dec = december; tue = tuesday; tues = tuesday; thu = thursday; thurs = thursday
    fri = friday; mon = monday
""")

# Words in their own right, unless a full stop follows. The stop may also just end a sentence.
DOTTED = table("""
    co = company|co|county; apt = apartment|apt; ct = court|c. t.; pl = place; fl = floor|f. l.
    rev = reverend|rev; hon = honorable|hon; sec = section|sec; para = paragraph|para; pp = pages
    min = minimum|min; max = max|maximum; est = estimated|established|e. s. t.; jan = jan|january
    wed = wed|wednesday; sat = sat|saturday; sun = sun|sunday; exp = expiring|expires|expiration|expiry|exp
    eff = effective; ins = insurance; lic = license; mo = month; yr = year
""")

# A form for one signer or for several has both, as "I/we" or "I (we)". Readers say either, or both.
ALTERNATIVES = [
    pair.split("/")
    for pair in (
        *("i/we", "me/us", "my/our", "mine/ours", "myself/ourselves", "am/are", "is/are", "was/were"),
        *("has/have", "do/does", "he/she", "him/her", "his/her", "himself/herself", "this/these"),
    )
]

# Capitals that the dictionary would take for a word.
INITIALISMS = table("""
    US = u. s.|us; IT = i. t.|it; ID = i. d.; APR = a. p. r.; VAT = v. a. t.|vat; NI = n. i.; UK = u. k.
    ACH = a. c. h.; EU = e. u.; SSN = s. s. n.|social security number; IRA = i. r. a.|ira
    CR = c. r.|credit|in credit; DD = d. d.|direct debit; PO = p. o.
""")

STATES = table("""
    AL = alabama; AK = alaska; AZ = arizona; AR = arkansas; CA = california; CO = colorado; CT = connecticut
    DE = delaware; DC = d. c.|district of columbia; FL = florida; GA = georgia; HI = hawaii; ID = idaho
    IL = illinois; IN = indiana; IA = iowa; KS = kansas; KY = kentucky; LA = louisiana; ME = maine
    MD = maryland; MA = massachusetts; MI = michigan; MN = minnesota; MS = mississippi; MO = missouri
    MT = montana; NE = nebraska; NV = nevada; NH = new hampshire; NJ = new jersey; NM = new mexico
    NY = new york; NC = north carolina; ND = north dakota; OH = ohio; OK = oklahoma; OR = oregon
    PA = pennsylvania; RI = rhode island; SC = south carolina; SD = south dakota; TN = tennessee; TX = texas
    UT = utah; VT = vermont; VA = virginia; WA = washington|western australia; WV = west virginia
    WI = wisconsin; WY = wyoming; PR = puerto rico; GU = guam
    AB = alberta; BC = british columbia; MB = manitoba; NB = new brunswick; NS = nova scotia; ON = ontario
    NL = newfoundland|newfoundland and labrador; PE = prince edward island; QC = quebec; SK = saskatchewan
    NSW = new south wales; QLD = queensland; SA = south australia; TAS = tasmania; VIC = victoria
""")

STREETS = table("""
    ct = court; pl = place; ter = terrace; terr = terrace; cir = circle; trl = trail; cres = crescent
    cl = close; gdns = gardens; wy = way; av = avenue
""")

COMPASS = table("""
    N = north; S = south; E = east; W = west; NE = northeast; NW = northwest; SE = southeast; SW = southwest
""")

SYMBOLS = table("""
    & = and; @ = at; # = number|hash|pound; % = percent; + = plus; × = times|by; ± = plus or minus
    § = section; §§ = sections; ¶ = paragraph; ~ = about|approximately; ≈ = about|approximately
    ≤ = at most|less than or equal to; ≥ = at least|greater than or equal to; ° = degrees
    $ = dollars; £ = pounds; € = euros
""") | {"=": ("equals",)}

CONTRACTIONS = table("""
    don't = do not; doesn't = does not; didn't = did not; won't = will not; wouldn't = would not
    can't = cannot|can not; couldn't = could not; shouldn't = should not; mustn't = must not
    isn't = is not; aren't = are not; wasn't = was not; weren't = were not
    haven't = have not; hasn't = has not; hadn't = had not
    i'm = i am; i've = i have; i'll = i will; i'd = i would|i had; we're = we are; we've = we have
    we'll = we will; you're = you are; you've = you have; you'll = you will; they're = they are
    it's = it is|it has; that's = that is; there's = there is
""")
