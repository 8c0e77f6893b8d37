"""Modern words with an older spelling of each, for the attack with historical spelling."""

# From before the German reforms of 1901 and 1996, and from English print of about 1750 to 1930.
_PAIRS = {
    "de": """dass/daß muss/muß musste/mußte mussten/mußten müsste/müßte lässt/läßt wusste/wußte bisschen/bißchen
        Schluss/Schluß Beschluss/Beschluß Ausschuss/Ausschuß Einfluss/Einfluß Prozess/Prozeß Kongress/Congreß
        Teil/Theil Teile/Theile Teilen/Theilen teilweise/theilweise Vorteil/Vortheil Urteil/Urtheil Anteil/Antheil
        tun/thun tut/thut getan/gethan Tat/That Tatsache/Thatsache tatsächlich/thatsächlich Tätigkeit/Thätigkeit
        nötig/nöthig notwendig/nothwendig Not/Noth Rat/Rath Wert/Werth Mut/Muth Tür/Thür teuer/theuer
        Eigentum/Eigenthum Österreich/Oesterreich Änderung/Aenderung Übergang/Uebergang Verhältnis/Verhältniß
        Ergebnis/Ergebniß Kenntnis/Kenntniß gibt/giebt Hilfe/Hülfe Prozent/Procent Kommission/Commission
        existiert/existirt Zentrum/Centrum Kultur/Cultur gesamten/gesammten sämtliche/sämmtliche""",
    "en": """show/shew shows/shews showed/shewed shown/shewn showing/shewing choose/chuse public/publick music/musick
        domestic/domestick republic/republick traffic/traffick complete/compleat completely/compleatly
        control/controul connection/connexion connections/connexions today/to-day tomorrow/to-morrow tonight/to-night
        burden/burthen expense/expence expenses/expences entire/intire entirely/intirely increase/encrease
        jail/gaol surprise/surprize surprised/surprized style/stile until/untill although/altho through/thro
        error/errour author/authour superior/superiour governor/governour economy/oeconomy risk/risque
        clothes/cloaths stopped/stopt dropped/dropt mixed/mixt fixed/fixt cooperation/co-operation""",
}

OLD_SPELLINGS = {language: dict(pair.split("/") for pair in pairs.split()) for language, pairs in _PAIRS.items()}
